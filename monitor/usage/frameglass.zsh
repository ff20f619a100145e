#compdef frameglass
# zsh's completion for frameglass, which asks the command itself.

local -a answer endings
answer=("${(@f)$("${${(Q)words[1]}/#\~/$HOME}" complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")

if [[ $answer[1] == program ]]; then
    shift $((answer[2] + 1)) words
    ((CURRENT -= answer[2] + 1))
    _normal
    return
fi

compset -p ${#answer[2]}
case $answer[1] in
words)
    endings=("${(@)${(@)${(@)answer[3,-1]//:/\\:}%$'\t'}/$'\t'/:}")
    if [[ ${answer[3]%%$'\t'*} == *= ]]; then
        _describe setting endings -S ''
    else
        _describe word endings
    fi
    ;;
files) _files ;;
folders) _files -/ ;;
processes) _pids ;;
*) return 1 ;;
esac
