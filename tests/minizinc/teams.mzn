% Splits the players into two teams of the most equal strength, with set variables.
array[int] of int: strength;
var set of index_set(strength): team;
var int: gap = abs(2 * sum(player in team)(strength[player]) - sum(strength));

constraint card(team) = length(strength) div 2;

solve minimize gap;
output ["gap \(gap)\n"];
