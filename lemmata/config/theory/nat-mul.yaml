name: nat-mul
