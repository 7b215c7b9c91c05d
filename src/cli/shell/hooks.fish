# Read by `faildna shell` after the user's own configuration.
set -g __faildna_program $FAILDNA_PROGRAM
set -g __faildna_socket $FAILDNA_HOOKS/socket
set -e FAILDNA_PROGRAM FAILDNA_HOOKS

function __faildna_tell
    printf '%s %s' $argv | $__faildna_program shell --tell $__faildna_socket
end

function __faildna_is_seen
    test -z "$fish_private_mode"; and not string match -qr '\A[ \t]' -- $argv[1]
end

# An alias is a function whose description holds its text.
function __faildna_expanded
    set -l parts (string split -m 1 ' ' -- $argv[1])
    set -l details (functions --details --verbose -- $parts[1] 2>/dev/null)
    set -l text (string replace -rf '^alias [^ =]+[ =]' '' -- "$details[5]")
    and set parts[1] $text
    string join ' ' -- $parts | string collect
end

# Nothing can stop a command from fish_preexec, so the warning comes from the Enter key.
function __faildna_enter
    set -l line (commandline | string collect)
    if test -n "$line"; and __faildna_is_seen $line; and not __faildna_tell ask (__faildna_expanded $line)
        commandline -f repaint
        # Ctrl-C ends this function, and leaves the line empty.
        commandline -r ''
        __faildna_tell pause ''
        commandline -r -- $line
    end
    commandline -f execute
end

# A binding of the user's own stays. With vi keys, commands are typed in insert mode.
set -l mode (string match -qr 'vi|hybrid' -- "$fish_key_bindings"; and echo insert; or echo default)
bind --user -M $mode \r &>/dev/null; or bind -M $mode \r __faildna_enter
bind --user -M $mode \n &>/dev/null; or bind -M $mode \n __faildna_enter

function __faildna_before --on-event fish_preexec
    __faildna_is_seen $argv[1]; and __faildna_tell start $PWD\n(__faildna_expanded $argv[1])
end

function __faildna_after --on-event fish_postexec
    __faildna_tell after $status
end

functions -c fish_prompt __faildna_own_prompt
function fish_prompt
    # First, so that it sees the last command's status.
    set -l own (__faildna_own_prompt | string collect)
    printf '(faildna) %s' "$own"
end
