name: nat-add
