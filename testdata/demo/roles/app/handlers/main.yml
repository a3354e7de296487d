- name: Restart the shop
  ansible.builtin.service:
    name: "{{ app_name }}"
    state: restarted
