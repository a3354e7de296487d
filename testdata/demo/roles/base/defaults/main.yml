base_config_dir: /etc/shop
base_config_mode: "0600"
base_sudoers_keep: []
