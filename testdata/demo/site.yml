- name: Prepare every host
  hosts: all
  become: true
  roles: [base]

- name: Run the shop
  hosts: web
  become: true
  roles: [app]
