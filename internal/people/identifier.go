package people

import (
	"slices"
	"strings"

	"quoth/internal/people/evidence"
)

// The types of identifier that carry evidence. Any other type is kept as it is.
const (
	SlackAccount = "slack"
	Email        = "email"
	Handle       = "handle"
	Nickname     = "nickname"
)

// Identifier is something by which a person is known.
type Identifier struct {
	Type  string `json:"type"`
	Value string `json:"value"`
}

func (i Identifier) String() string { return i.Type + ":" + i.Value }

// ParseIdentifier reads TYPE:VALUE, or a bare email address, @handle or Slack user id.
func ParseIdentifier(text string) (Identifier, error) {
	text = strings.TrimSpace(text)
	kind, value, typed := strings.Cut(text, ":")
	id := Identifier{strings.ToLower(strings.TrimSpace(kind)), strings.TrimSpace(value)}
	switch {
	case isUserID(evidence.User(text)) && (!typed || kind == strings.ToUpper(kind)):
		id = Identifier{SlackAccount, text}
	case typed:
	case strings.HasPrefix(text, "@"):
		id = Identifier{Handle, text[1:]}
	case isEmail(text):
		id = Identifier{Email, text}
	}
	if id.Type == "" || id.Value == "" {
		return id, refuse("%q is not an identifier: write TYPE:VALUE, such as slack:U024BE7LH, email:sam@example.com, handle:sam or nickname:Sammy", text)
	}
	if id.Type == Email && !isEmail(id.Value) {
		return id, refuse("%q is not an email address", id.Value)
	}
	return id, nil
}

// ParseIdentifiers reads several.
func ParseIdentifiers(texts []string) (ids []Identifier, err error) {
	for _, text := range texts {
		id, err := ParseIdentifier(text)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// kind says which of the four types an identifier works as, or is empty. Other tools name types freely.
func (i Identifier) kind() string {
	switch label := strings.ToLower(i.Type); {
	case isEmail(i.Value):
		return Email
	case strings.HasPrefix(label, SlackAccount) && isUserID(evidence.User(i.Value)):
		return SlackAccount
	case strings.HasPrefix(label, SlackAccount), slices.Contains([]string{Handle, "username", "github", "gitlab", "discord", "twitter"}, label):
		return Handle
	case strings.HasSuffix(label, "name") && !strings.HasPrefix(label, "last") && label != "surname":
		return Nickname
	}
	return ""
}

// key is equal for two spellings of one identifier.
func (i Identifier) key() string {
	switch kind := i.kind(); kind {
	case SlackAccount:
		return kind + ":" + i.Value
	case "":
		return strings.ToLower(i.String())
	default:
		return kind + ":" + evidence.Fold(strings.TrimPrefix(i.Value, "@"))
	}
}

// ownerKey is like key, but the same for an account with and without its workspace.
func (i Identifier) ownerKey() string { return Identifier{i.Type, evidence.User(i.Value)}.key() }

// isUnique reports whether only one person can have the identifier.
func (i Identifier) isUnique() bool { return i.kind() == SlackAccount || i.kind() == Email }

// namesAccount reports whether the identifier is this account's id, with or without its workspace.
func (i Identifier) namesAccount(account string) bool {
	return i.kind() == SlackAccount && (i.Value == account || i.Value == evidence.User(account))
}

func (i Identifier) same(other Identifier) bool {
	return i.key() == other.key() || other.kind() == SlackAccount && (i.namesAccount(other.Value) || other.namesAccount(i.Value))
}

func withIdentifiers(ids []Identifier, more ...Identifier) []Identifier {
	ids = slices.Clip(ids)
	for _, id := range more {
		if id.Value != "" && !slices.ContainsFunc(ids, id.same) {
			ids = append(ids, id)
		}
	}
	return ids
}

// valuesOf lists the values of one kind.
func valuesOf(ids []Identifier, kind string) (values []string) {
	for _, id := range ids {
		if id.kind() == kind {
			values = append(values, strings.TrimPrefix(id.Value, "@"))
		}
	}
	return values
}

func identifiersOf(a *evidence.Account) []Identifier {
	return withIdentifiers(nil, Identifier{SlackAccount, a.ID}, Identifier{Email, a.Email}, Identifier{Handle, a.Handle})
}

func isUserID(text string) bool {
	return len(text) > 1 && (text[0] == 'U' || text[0] == 'W') &&
		!strings.ContainsFunc(text, func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') })
}

func isEmail(text string) bool {
	local, domain, _ := strings.Cut(text, "@")
	return local != "" && strings.Contains(strings.Trim(domain, "."), ".") && !strings.ContainsAny(text, " \n\t") && !strings.Contains(domain, "@")
}

func domainOf(email string) string {
	return strings.ToLower(email[strings.LastIndexByte(email, '@')+1:])
}

// isPublicMail reports whether a domain is one that says nothing of who holds an address there.
func isPublicMail(domain string) bool {
	return slices.Contains(strings.Fields("gmail.com googlemail.com outlook.com hotmail.com live.com yahoo.com icloud.com me.com proton.me protonmail.com qq.com"), domain)
}
