version: 1
nests: []
