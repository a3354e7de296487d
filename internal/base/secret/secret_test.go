package secret

import (
	"slices"
	"strings"
	"testing"
)

func TestIsKey(t *testing.T) {
	for want, names := range map[bool]string{
		true: `password db_password DB_PASS dbPassword PGPASSWORD rootpw bind_pw api_key apiKey APIKEY X-Api-Key Authorization
			client_secret secret_key_base AWS_SECRET_ACCESS_KEY aws_access_key_id github_token token_prod private_key
			connectionString primary_access_key ansible_become_pass password_hash master_password_wo tokens --password`,
		false: `name path key keys bypass passenger_root author public_key kms_key_id token_file password_length secret_name
			secret_arn PasswordAuthentication private_key_path ssh_key_type partition_key compass`,
	} {
		for _, name := range strings.Fields(names) {
			if IsKey(name) != want {
				t.Errorf("IsKey(%q) = %v", name, !want)
			}
		}
	}
}

func textsAt(text string, ranges [][2]int) (texts []string) {
	for _, at := range ranges {
		texts = append(texts, text[at[0]:at[1]])
	}
	return texts
}

func TestInURLs(t *testing.T) {
	for text, want := range map[string][]string{
		"https://example.com/a@b":                            nil,
		"https://example.com:8443/a@b":                       nil,
		"ssh://git@example.com/a.git":                        nil,
		"mail root@example.com":                              nil,
		"https://tok@example.com/a.git":                      {"tok"},
		"postgres://app:p@ss/w0rd@db/app":                    {"app:p@ss/w0rd"},
		"https://me:two words\n@example.com/a":               {"me:two words\n"},
		"redis://:1234@cache":                                {":1234"},
		"redis://:12ab@cache":                                {":12ab"},
		`url: "https://{{ user }}:a{{ b }}@example.com"`:     {"{{ user }}:a{{ b }}"},
		"https://example.com/f?v=2&access_token=abc&sig=d#x": {"abc", "d"},
		"https://hooks.slack.com/services/T0/B0/xyz ok":      {"T0/B0/xyz"},
		"http://a:b@one.example http://c:d@two.example":      {"a:b", "c:d"},
	} {
		if got := textsAt(text, InURLs(text)); !slices.Equal(got, want) {
			t.Errorf("InURLs(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestInLine(t *testing.T) {
	for line, want := range map[string][]string{
		`    password: a, b # c`:                         {"a, b # c"},
		`- user: {name: a, password: "x\"y", shell: sh}`: {`"x\"y"`},
		`- user: {password: x y, shell: sh}`:             {"x y"},
		`- user: name=a password=x shell=sh`:             {"x"},
		`  master_password = "x"`:                        {`"x"`},
		`web1 ansible_become_pass='x y' port=22`:         {"'x y'"},
		`  run: login --token x --user me`:               {"x"},
		`  when: pin == '1234' and ok`:                   {"'1234'"},
		`{"api_key":"x","b":1}`:                          {`"x"`},
		`  password: "{{ vault_password | trim }}"`:      nil,
		`  password = var.password`:                      nil,
		`  run: login --token $TOKEN`:                    nil,
		`  update_password: on_create`:                   nil,
		`- name: Set the password of root`:               nil,
		`  token_file: /etc/token`:                       nil,
	} {
		if got := textsAt(line, InLine(line)); !slices.Equal(got, want) {
			t.Errorf("InLine(%q) = %q, want %q", line, got, want)
		}
	}
}

func TestMentions(t *testing.T) {
	for part, want := range map[string]bool{"app": true, "/etc/app": true, "app.conf": true, "pp": false, "con": false, "": false} {
		if Mentions("/etc/app.conf", part) != want {
			t.Errorf("Mentions(%q) = %v", part, !want)
		}
	}
}
