name: groups-general
