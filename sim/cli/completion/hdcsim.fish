# Completion for fish. The program itself lists the candidates.
function __hdcsim_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l word (commandline --current-token --cut-at-cursor)
    set -l program $words[1]
    set -e words[1]
    for line in ($program --complete $words "$word" 2>/dev/null)
        if test "$line" = '<files>'
            set -l key (string match --regex -- '^.*=' "$word")
            printf '%s\n' "$key"(__fish_complete_path (string replace --regex -- '^.*=' '' "$word"))
        else
            printf '%s\n' $line
        end
    end
end
complete --command hdcsim --no-files --arguments '(__hdcsim_complete)'
