- name: Install the web server
  ansible.builtin.apt:
    name: nginx
    state: "{{ app_package_state }}"

- name: Let the shop read its configuration
  ansible.builtin.file:
    path: /etc/{{ app_name }}/shared.conf
    mode: "0644"
  notify: Restart the shop
