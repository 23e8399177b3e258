name: groups
