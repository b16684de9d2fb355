#!/usr/bin/env bash
# Written by `press init --failures`. Claude Code runs its commands, shell hooks and MCP servers through this file,
# so remove CLAUDE_CODE_SHELL_PREFIX from its settings before you delete it. It works without press.
press=@PRESS@

case $1 in
*"&& eval "*"&& pwd -P >| "*)
    if [ "$("$press" shell --check 2>/dev/null </dev/null)" = ready ]; then
        exec "$press" shell -- "$1"
    fi
    exec "${SHELL:-bash}" -c "$1"
    ;;
esac

# Hooks are written for sh. But dash would drop a variable of an MCP server's, if its name is like `log.level`.
odd_name=$'\n[A-Za-z0-9_]*[^A-Za-z0-9_=\n]'
if [[ $'\n'$(env) =~ $odd_name ]]; then
    exec "$BASH" -c "$1"
fi
exec /bin/sh -c "$1"
