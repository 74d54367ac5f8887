
# The tables above give what to offer as a command's operands and as an option's value: -f for files,
# -d for folders, - for nothing, or the choices. An option without a value has the empty string.

_parc_offer() {
    case $1 in
    -) ;;
    -[fd])
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen "$1" -- "$2")
        ;;
    *) mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2") ;;
    esac
}

_parc() {
    local current=$2 option=$3 command='' word key names=''
    COMPREPLY=()
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word == -- ]] && _parc_offer -f "$current" && return
        [[ -z $command && -n $word && -n ${_parc_commands[$word]-} ]] && command=$word
    done
    # bash makes three words of --stage=c.
    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}

    if [[ -z $command ]]; then
        [[ $current == -* ]] && names='--help --version' || names=${!_parc_commands[*]}
        _parc_offer "$names" "$current"
    elif [[ -n ${_parc_options[$command $option]-} ]]; then
        _parc_offer "${_parc_options[$command $option]}" "${current#=}"
    elif [[ $current == -* ]]; then
        for key in "${!_parc_options[@]}"; do
            [[ $key == "$command "* ]] && names+=" ${key#* }"
        done
        _parc_offer "$names" "$current"
    else
        _parc_offer "${_parc_commands[$command]}" "$current"
    fi
}

complete -F _parc parc
