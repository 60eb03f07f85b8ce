#compdef hdcsim
# Completion for zsh. The program itself lists the candidates.
local -a lines=(${(f)"$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"})
local result=1
compadd -S '' -- ${(M)lines:#*=} && result=0
compadd -- ${lines:#(*=|\<files\>)} && result=0
if (( ${lines[(Ie)<files>]} )); then
  compset -P '*='
  _files && result=0
fi
return result
