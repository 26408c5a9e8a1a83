"""The `weft` command. All analysis is the plugin's; this builds, runs and presents."""
