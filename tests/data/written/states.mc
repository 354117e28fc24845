[M2] (tilelife)
#C tilelife-perturbation version=1 noise-seed=7
#C tilelife-rule user-rule-with-3-states
#C +diagram1.PHicY2ZkZGBgYWVgZCnOz8xhvTBz87MzMzenMTAyMgExCwOIZAKymRiZm
#C +ZiAKpmZmRkamRiB_GYmAEa8CIY
#R user-rule-with-3-states:T4,2
1 0 1 1 1
2 0 0 0 1
3 0 0 0 2
4 0 0 0 3
5 0 0 0 4
1 2 1 0 2
2 0 0 6 0
3 0 0 7 0
4 0 0 8 0
5 0 0 9 0
6 5 10 0 0
