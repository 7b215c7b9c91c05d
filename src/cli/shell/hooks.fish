# Read by `faildna shell` after the user's own configuration.
set -g __faildna_program $FAILDNA_PROGRAM
set -g __faildna_socket $FAILDNA_HOOKS/socket
set -e FAILDNA_PROGRAM FAILDNA_HOOKS

function __faildna_tell
    printf '%s %s' $argv | $__faildna_program shell --tell $__faildna_socket
end

function __faildna_before --on-event fish_preexec
    if test -z "$fish_private_mode"; and not string match -qr '^[ \t]' -- $argv[1]
        __faildna_tell before $argv[1]
    end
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
