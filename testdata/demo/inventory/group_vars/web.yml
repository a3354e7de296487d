base_sudoers_keep: [admins, deploy]
