- name: Write the shared configuration
  ansible.builtin.template:
    src: shared.conf.j2
    dest: "{{ base_config_dir }}/shared.conf"
    mode: "{{ base_config_mode }}"

- name: List the sudoers drop-ins
  ansible.builtin.find:
    paths: /etc/sudoers.d
  register: base_sudoers

- name: Remove unmanaged sudoers drop-ins
  ansible.builtin.file:
    path: "{{ item.path }}"
    state: absent
  loop: "{{ base_sudoers.files }}"
  when: item.path | basename not in base_sudoers_keep
