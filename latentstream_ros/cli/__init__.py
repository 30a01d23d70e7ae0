"""The `latentstream` command. Each subcommand imports what it needs, so `--help` is instant."""
