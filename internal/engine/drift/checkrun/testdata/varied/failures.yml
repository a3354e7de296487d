- hosts: all
  gather_facts: false
  tasks:
    - name: Reach the host
      ansible.builtin.ping:
    - name: Tolerate
      ansible.builtin.fail: {msg: tolerated}
      ignore_errors: true
    - block:
        - name: Try
          ansible.builtin.fail: {msg: tried}
      rescue:
        - name: Recover
          ansible.builtin.debug: {msg: recovered}
    - name: Log in
      ansible.builtin.fail: {msg: SECRET-hidden}
      no_log: true
      when: inventory_hostname == "web1"
    - name: Stop
      ansible.builtin.fail: {msg: "quota exceeded"}
