# fish's completion for frameglass, which asks the command itself.

function __frameglass_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l token (commandline --current-token --cut-at-cursor)
    set -l typed (string unescape -- "$token")
    set -l program (string replace --regex -- '^~' "$HOME" $words[1])
    set -e words[1]
    set -l answer ($program complete $words "$typed" 2>/dev/null)
    set -l start "$answer[2]"
    set -l rest (string sub --start (math (string length -- "$start") + 1) -- "$token")

    switch "$answer[1]"
        case words
            printf '%s\n' $start$answer[3..]
        case files
            printf '%s\n' $start(__fish_complete_path "$rest")
        case folders
            printf '%s\n' $start(__fish_complete_directories "$rest" '')
        case processes
            printf '%s\n' $start(__fish_complete_pids)
        case program
            complete --do-complete (string join -- ' ' (string escape -- $words[(math $start + 1)..]) "$token")
    end
end

complete --command frameglass --keep-order --no-files --arguments '(__frameglass_complete)'
