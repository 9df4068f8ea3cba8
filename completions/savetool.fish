# Completion for savetool, which answers from its own command tree.
function __savetool_complete
    set -l program (commandline -opc)[1]
    set -l lines (command $program __complete fish (commandline -cp | string collect) 2>/dev/null)
    if test "$lines[1]" = files
        set -l option (string match -r -- '^--[^=]*=' (commandline -ct))
        for path in (__fish_complete_path (string replace -r -- '^--[^=]*=' '' (commandline -ct)) '')
            printf '%s\n' "$option$path"
        end
    else
        printf '%s\n' $lines[2..]
    end
end
complete -c savetool -f -a '(__savetool_complete)'
