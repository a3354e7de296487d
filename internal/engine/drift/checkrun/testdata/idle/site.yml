- hosts: all
  gather_facts: false
  tasks:
    - {name: Probe, command: "true", check_mode: false}
    - name: Announce
      debug: {msg: done}
      changed_when: true
    - {name: Make scratch, tempfile: {state: directory, path: /srv/case}, register: scratch, check_mode: false}
    - {name: Fill scratch, copy: {dest: "{{ scratch.path }}/a", content: a}, check_mode: false}
    - {name: Drop scratch, file: {path: "{{ scratch.path }}", state: absent}, check_mode: false}
    - {name: Sort, ansible.builtin.group_by: {key: "{{ item }}"}, loop: [a, b], no_log: true}
    - {name: Add, ansible.builtin.add_host: {name: "{{ item }}"}, loop: [c, d]}
    - {name: Not here, raw: "true", when: false}
    - {name: No items, raw: "true", loop: []}
    - {name: Ask, command: echo old, register: asked, check_mode: false, changed_when: false}
    - name: Compare
      debug: {msg: differs}
      changed_when: asked.stdout != "new"
    - when: asked.stdout != "new"
      block:
        - name: Would upgrade
          debug: {msg: differs}
          changed_when: true
    - {name: Initialize, command: {cmd: "true", creates: /srv/case/made}, changed_when: true}
    - {name: Write, copy: {dest: /srv/case/b, content: b}, changed_when: true}
