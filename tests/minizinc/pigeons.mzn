% More pigeons than holes, stated so that only a long search can refute it.
int: holes;
array[0..holes] of var 1..holes: hole;

constraint forall(one, other in 0..holes where one < other)(hole[one] != hole[other]);

solve satisfy;
