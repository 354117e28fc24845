[M2] (tilelife)
#C tilelife-perturbation version=1 birth=1 survival=1 update=0.9 flip=0 noise-seed=7 keep-dead=0000000000000000 keep-alive=690e38c5805e0244
#R B36/S23:T70,9
#G 5000000004
$$$$$$.**$
4 0 0 1 0
5 0 0 2 0
$$$$$$$*$
4 0 0 4 0
5 0 0 5 0
$....**$....**$
4 0 7 0 0
5 0 8 0 0
6 3 6 0 9
