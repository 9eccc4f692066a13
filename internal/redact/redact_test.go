package redact

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// filler is put together here, so that no scanner takes this file for a leak.
var filler = strings.Repeat("aB3x", 9)

func armoured(body string) string {
	return "-----BEGIN RSA " + "PRIVATE KEY-----" + body
}

// In each case the secret lies between « and ».
var leaks = []string{
	"use «sk-ant-api03-" + filler + "».",
	"«ghp_" + filler + "» and «github_pat_11" + filler + "_" + filler + "»",
	"«AKIA" + "IOSFODNN7EXAMPLE» «AIza" + filler + "» «sk_live_" + filler + "»",
	"«eyJ" + filler + ".eyJ" + filler + "." + filler + "»",
	`{"out":"one\n«ghp_` + filler + `»\ntwo"}`,
	"\x1b[32m«ghp_" + filler + "»\x1b[0m redirect=a%3D«ghp_" + filler + "»",
	"https://files.slack.com/files-pri/T1-F2/a.png?t=«xoxe-" + "1234-5678-abcdef»",
	"https://slack-files.com/x?pub_secret=«0a1b2c3d4e»&size=2",
	"https://hooks.slack.com/services/«T000/B000/" + filler + "»",
	"postgres://app:«hunter2»@db/app redis://:«p@ss/w0rd»@cache:6379/0",
	"export DB_PASSWORD=«p@ss;word&more»\nAWS_SECRET_ACCESS_KEY=«wJalr/K7MD+" + filler + "»",
	"GITHUB_TOKEN=«abcdefgh» STRIPE_KEY=«" + filler + "» make",
	`{"password": "«correct horse»", "apiKey":"«abc»"}`,
	`"{\"client_secret\":\"«s3same»\"}"`,
	`password = '«it\'s»'; token := "«` + filler + `»"`,
	`password: str = "«swordfish»"`,
	"db:\n  password: «swordfish»\n  user: app",
	"host=db password=«swordfish» user=app",
	"token=«" + strings.Repeat(filler, 30) + "» next",
	"password=«correct_horse.battery»",
	"**Password:** «Tr0ub4dor»",
	"my password is «Tr0ub4dor&3», keep it safe",
	`os.environ["API_KEY"] = "«abc123»"`,
	"mysql --password=«swordfish» --token «" + filler + "»",
	"mysql -u root -p«Sw0rdfish» shop",
	"curl -u mina:«swordfish» -H 'Authorization: Bearer «" + filler + "»'",
	"Authorization: Basic «bWluYTpzd29yZA==»\nCookie: «id=a1b2c3d4e5; theme=dark»",
	"/reset?user=1&access_token=«" + filler + "»&next=/",
	"a «" + armoured("\n"+filler+"\nAb==\n-----END RSA PRIVATE KEY-----") + "» b",
	"     1\t«" + armoured("\n     2\t"+filler+"\n     3\t"+filler) + "»\n(cut short)",
}

func TestSecretsAreMasked(t *testing.T) {
	for _, leak := range leaks {
		want := ""
		for piece := range strings.SplitSeq(leak, "«") {
			if _, rest, isSecret := strings.Cut(piece, "»"); isSecret {
				piece = Mask + rest
			}
			want += piece
		}
		got, count := Secrets(strings.NewReplacer("«", "", "»", "").Replace(leak))
		if got != want || count != strings.Count(leak, "«") {
			t.Errorf("%q\n got %q (%d)", leak, got, count)
		}
		if again, count := Secrets(want); again != want || count != 0 {
			t.Errorf("masking twice gave %q (%d)", again, count)
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"password = request.form.password", "token = getToken()", "login(user, password=password)",
		"password: string;", "  password: required", "max_tokens: 4096, input_tokens=123456789", `token: "Identifier"`,
		"API_KEY=$OPENAI_API_KEY", "GH_TOKEN: ${{ secrets.GH_TOKEN }}", "API_KEY=<your key>", "API_KEY=your_key_here",
		"PASSWORD=", "PWD=/home/a1/src", `print("password: " + x + "!")`, "Secret::new(v1)", "id-token: write",
		"the secret: nobody reads this", "the password is wrong", "task-scheduler-with-a-long-name sk-learn-is-a-library-name",
		"http://localhost:8080/@scope/pkg", "ssh://git@host:22/repo", "postgres://app:${PASS}@db", "docker run -u 1000:1000",
		"Bearer authentication is used", "commit 3b605b6a7fe90c115c51c7c4ce7e7f484373b605b6", `{"key": "user-1234-name"}`,
		`key.startswith("` + armoured("") + `")`, "-----BEGIN PUBLIC KEY-----\n" + filler, "--token is needed", "mkdir -pv a1",
		"時刻表: パスワード=", "",
	} {
		if got, count := Secrets(text); got != text || count != 0 {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAnExcerptHidesASecretThatItCutsThrough(t *testing.T) {
	text := "DB_PASSWORD=zzzzyyyy end"
	spans := Spans(text)
	for from := range len(text) {
		for to := from; to <= len(text); to++ {
			if got := Excerpt(text, spans, from, to); strings.ContainsAny(got, "zy") {
				t.Fatalf("[%d:%d] shows %q", from, to, got)
			}
		}
	}
	if got := Excerpt(text, spans, 16, len(text)); got != Mask+" end" {
		t.Errorf("got %q", got)
	}
}

func TestSpansOfShuffledScrapsAreInOrderAndInBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		text := ""
		for range 3 {
			leak := strings.NewReplacer("«", "", "»", "").Replace(leaks[random.IntN(len(leaks))])
			from := random.IntN(len(leak))
			text += leak[from : from+random.IntN(len(leak)-from+1)]
		}
		end := 0
		for _, span := range Spans(text) {
			if span.Start < end || span.End <= span.Start || span.End > len(text) {
				t.Fatalf("span %v of %q", span, text)
			}
			end = span.End
		}
	}
}

func BenchmarkSecrets(b *testing.B) {
	text := strings.Repeat("\tif err := store.Reserve(ctx, seat); err != nil { // see: the_notes, --dry-run\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Secrets(text)
	}
}
