each $'@NAME:\n  image: shop/@NOUN:1.@N\n  restart: on-failure\n  log:\n    level: error' 100
