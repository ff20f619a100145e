# shellcheck shell=bash
# bash-completion's script for frameglass, which asks the command itself.

_frameglass() {
    # shellcheck disable=SC2034 # _init_completion sets them all
    local cur prev words cword answer ending
    _init_completion -n =: || return

    # Of a word, readline replaces only what follows its last = or : ($2).
    local typed=${cur#[\"\']} kept=${cur%"$2"}
    [[ $typed == "$cur" ]] || kept=
    mapfile -t answer < <("${1/#\~/$HOME}" complete "${words[@]:1:cword-1}" "$typed" 2>/dev/null)
    local start=${answer[1]-}
    cur=${cur#"$start"}

    case ${answer[0]-} in
    words)
        for ending in "${answer[@]:2}"; do
            ending=$start${ending%%$'\t'*}
            COMPREPLY+=("${ending:${#kept}}")
        done
        [[ $ending != *= ]] || compopt -o nospace
        ;;
    files) _filedir ;;
    folders) _filedir -d ;;
    processes) _pids ;;
    program)
        # _command_offset counts in COMP_WORDS, where each = and : is a word of its own.
        local before place=0 length=0
        printf -v before %s "${words[@]:0:start+1}"
        while ((length < ${#before})); do
            ((length += ${#COMP_WORDS[place]}, place++))
        done
        _command_offset "$place"
        ;;
    esac
}

complete -F _frameglass frameglass
