cli_sources = files(run_command(glob, '*.c', check: true).stdout().split())
