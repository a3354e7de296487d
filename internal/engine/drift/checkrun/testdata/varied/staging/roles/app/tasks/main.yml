- name: Make the app folder
  ansible.builtin.file: {path: /srv/out/staging, state: directory}
