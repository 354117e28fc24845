[M2] (tilelife)
#C tilelife-checkpoint version=1 generation=5000000004 rule=B36/S23:T70,9 digest=251e9463ec26c67f start-generation=5000000000 start-digest=754791e797cea436 crc=e3fd1ef6
#R B36/S23:T70,9
#G 5000000004
$$$$$..*$...*$.***$
4 0 0 1 0
5 0 0 2 0
$....**$....**$
4 0 4 0 0
5 0 5 0 0
6 3 0 0 6
