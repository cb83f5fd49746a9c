cat /usr/share/common-licenses/GPL-3
