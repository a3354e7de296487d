- name: Make the app folder
  ansible.builtin.file: {path: /srv/out/app, state: directory}
