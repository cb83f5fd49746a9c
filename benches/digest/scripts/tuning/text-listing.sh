ls -lR /usr/include/linux
