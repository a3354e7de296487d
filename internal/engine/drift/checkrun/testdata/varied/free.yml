- hosts: web
  gather_facts: false
  strategy: free
  tasks:
    - name: Make the host's folder
      ansible.builtin.file: {path: "/srv/out/{{ inventory_hostname }}", state: directory}
      notify: Announce
  handlers:
    - name: Announce
      ansible.builtin.debug: {msg: done}
      changed_when: true
- hosts: web
  gather_facts: false
  tasks:
    - name: Register once
      ansible.builtin.file: {path: /srv/out/registry, state: directory}
      run_once: true
      delegate_to: web2
