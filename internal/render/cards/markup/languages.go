package markup

import (
	"strings"
	"sync"
)

// language is as much of a syntax as highlighting needs.
type language struct {
	lineComment           string
	blockOpen, blockClose string
	quotes                string
	assigns               string // what follows a property's name
	calls                 bool   // name( is a function, and Name a type
	tags                  bool
	variables             bool // $name
	hyphens               bool // words may hold them
	anyCase               bool
	keywords              map[string]bool
}

func (l *language) isKeyword(word string) bool {
	if l.anyCase {
		word = strings.ToLower(word)
	}
	return l.keywords[word]
}

func languageFor(hint string) *language {
	return languages()[strings.ToLower(hint[strings.LastIndexAny(hint, `./\`)+1:])]
}

var languages = sync.OnceValue(func() map[string]*language {
	byName := map[string]*language{}
	add := func(names string, lang language, keywords string) {
		lang.keywords = map[string]bool{}
		for word := range strings.FieldsSeq(keywords) {
			lang.keywords[word] = true
		}
		for name := range strings.FieldsSeq(names) {
			byName[name] = &lang
		}
	}
	addPrograms(add)
	addData(add)
	return byName
})

type addLanguage func(names string, lang language, keywords string)

func addPrograms(add addLanguage) {
	const flow = "if else for while do switch case default break continue return true false "
	const objects = flow + "class new this super null try catch finally throw import public private protected static enum interface extends void "
	braces := language{lineComment: "//", blockOpen: "/*", blockClose: "*/", quotes: "\"'`", calls: true}
	hashes := language{lineComment: "#", quotes: `"'`, calls: true}
	rust, php := braces, braces
	rust.quotes, php.variables = `"`, true

	add("go golang", braces, flow+"func package import var const type struct interface map chan go defer select range goto fallthrough nil iota")
	add("js jsx mjs cjs javascript ts tsx mts typescript vue svelte astro", braces,
		objects+"function const let var async await export from of in typeof instanceof yield undefined type as implements readonly delete")
	add("c h cc cpp cxx hpp c++ m mm objc cu zig proto glsl", braces,
		objects+"int char long short float double unsigned bool const struct union typedef sizeof extern inline namespace template "+
			"typename using virtual auto nullptr include define ifdef ifndef endif goto fn pub var message")
	add("java kt kts kotlin scala cs csharp c# dart swift groovy gradle sol", braces,
		objects+"package abstract final implements override val var let fun func def when guard in is as int long boolean bool string "+
			"async await using namespace struct object protocol extension self nil const throws")
	add("rs rust", rust, flow+"fn let mut pub use mod struct enum impl trait match loop in as ref move async await dyn where self Self crate const static type unsafe")
	add("php", php, objects+"function echo namespace use foreach as fn match const")
	add("py pyi python python3", hashes,
		"def class if elif else for while try except finally with as import from return yield lambda pass raise break continue "+
			"in is not and or None True False async await global assert del self")
	add("rb ruby ex exs elixir cr jl julia r pl perl gemfile", hashes,
		flow+"def defp defmodule end class module elsif unless when begin rescue ensure yield nil self require function fn my sub use in")
	add("lua hs haskell elm", language{lineComment: "--", quotes: `"'`, calls: true},
		flow+"function local end then elseif nil and or not in let where module import data type of")
	add("sh bash zsh fish shell console ps1 powershell dockerfile docker makefile make mk env",
		language{lineComment: "#", quotes: `"'`, variables: true, hyphens: true},
		"if then else elif fi for while until do done case esac in function return export local source set cd sudo exec "+
			"FROM RUN COPY CMD ENV WORKDIR ARG EXPOSE ENTRYPOINT")
	add("sql psql sqlite", language{lineComment: "--", blockOpen: "/*", blockClose: "*/", quotes: `'"`, anyCase: true},
		"select from where and or not null insert into values update set delete create alter drop table view index join left inner on "+
			"group order by having limit as with union distinct case when then else end primary unique key references in is exists desc default")
}

func addData(add addLanguage) {
	const constants = "true false null"
	add("json jsonl jsonc json5 ipynb", language{lineComment: "//", quotes: `"`, assigns: ":"}, constants)
	add("yaml yml", language{lineComment: "#", quotes: `"'`, assigns: ":", hyphens: true}, constants)
	add("toml ini cfg conf tf hcl nix properties", language{lineComment: "#", quotes: `"'`, assigns: "=", hyphens: true}, constants)
	add("css scss less", language{blockOpen: "/*", blockClose: "*/", quotes: `"'`, assigns: ":", hyphens: true, calls: true}, "important media")
	add("html htm xml svg plist erb", language{blockOpen: "<!--", blockClose: "-->", quotes: `"`, assigns: "=", hyphens: true, tags: true}, "")
}
