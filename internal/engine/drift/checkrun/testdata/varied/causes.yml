- hosts: web1
  gather_facts: false
  roles: [app, acme.base.app]
  tasks:
    - name: Open the folder
      ansible.builtin.file: {path: /srv/out/shared, state: directory, mode: "0755"}
    - name: Touch the marker
      ansible.builtin.file: {path: /srv/out/marker, state: touch}
      notify: Announce
    - name: Write the tokens
      ansible.builtin.copy: {dest: "/srv/out/{{ item }}", content: "SECRET-content"}
      loop: [SECRET-item]
      no_log: true
    - name: Write the accounts
      ansible.builtin.copy: {dest: "/srv/out/{{ item.name }}", content: "{{ item.password }}"}
      loop: [{name: alice, password: SECRET-password}]
  handlers:
    - name: Announce
      ansible.builtin.debug: {msg: done}
      changed_when: true
- hosts: web1
  gather_facts: false
  tasks:
    - name: Close the folder
      ansible.builtin.file: {path: /srv/out/shared, state: directory, mode: "0700"}
