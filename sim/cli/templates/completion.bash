# _schedsim_choices is asked of "COMMAND" (its operands), "COMMAND -" (its flags) or "COMMAND FLAG"
# (its value). It prints words, FILE or DIR, and fails for a flag that takes no value.
_schedsim() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
    local command=${COMP_WORDS[1]} choices listed

    # Bash splits --flag=value into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if ((COMP_CWORD == 1)); then
        command=help
    fi
    if choices=$(_schedsim_choices "$command $before"); then
        :
    elif [[ $word == -* ]]; then
        choices=$(_schedsim_choices "$command -")
    else
        choices=$(_schedsim_choices "$command")
    fi
    case $choices in
    FILE) compopt -o default ;;
    DIR) compopt -o dirnames ;;
    *)
        listed=${word%"${word##*,}"}
        mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$choices" -- "${word##*,}")
        ;;
    esac
}

complete -F _schedsim schedsim
