package main

// This file holds the functions for hashes, identifiers and decryption.

import (
	"crypto/md5"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"encoding/pem"
	"fmt"
	"hash"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Terraform draws these at random. They are fixed so that the same files always give the same
// result, and they only have the right form: the second is not the hash of anything.
const (
	fixedUUID   = "00000000-0000-4000-8000-000000000000"
	fixedBcrypt = "$2a$10$....................................................."
)

// hashFunctions returns the hashes by their names in Terraform. They take bytes so that they can
// also serve for files that are not text.
func hashFunctions() map[string]func([]byte) string {
	written := func(start func() hash.Hash, encode func([]byte) string) func([]byte) string {
		return func(data []byte) string {
			state := start()
			state.Write(data)
			return encode(state.Sum(nil))
		}
	}
	return map[string]func([]byte) string{
		"base64sha256": written(sha256.New, toBase64),
		"base64sha512": written(sha512.New, toBase64),
		"md5":          written(md5.New, hex.EncodeToString),
		"sha1":         written(sha1.New, hex.EncodeToString),
		"sha256":       written(sha256.New, hex.EncodeToString),
		"sha512":       written(sha512.New, hex.EncodeToString),
	}
}

func cryptoFunctions() functionTable {
	two := []cty.Type{cty.String, cty.String}
	table := functionTable{
		"bcrypt":     openFunction(1, 2, bcryptBody),
		"rsadecrypt": typedFunction(two, cty.String, rsaDecryptBody),
		"uuid":       constantFunction(fixedUUID),
		"uuidv5":     typedFunction(two, cty.String, namedUUIDBody),
	}
	for name, sum := range hashFunctions() {
		sum := sum
		table[name] = stringMapping(func(text string) string { return sum([]byte(text)) })
	}
	return table
}

func bcryptBody(args []cty.Value) (cty.Value, error) {
	params := []cty.Type{cty.String, cty.Number}[:len(args)]
	return callConverted(typedFunction(params, cty.String, func([]cty.Value) (cty.Value, error) {
		return cty.StringVal(fixedBcrypt), nil
	}), args)
}

// These are the namespaces of RFC 4122.
var uuidNamespaces = map[string]string{
	"dns":  "6ba7b810-9dad-11d1-80b4-00c04fd430c8",
	"url":  "6ba7b811-9dad-11d1-80b4-00c04fd430c8",
	"oid":  "6ba7b812-9dad-11d1-80b4-00c04fd430c8",
	"x500": "6ba7b814-9dad-11d1-80b4-00c04fd430c8",
}

func namedUUIDBody(args []cty.Value) (cty.Value, error) {
	namespace := args[0].AsString()
	if known, found := uuidNamespaces[namespace]; found {
		namespace = known
	}
	namespace = strings.Trim(strings.TrimPrefix(namespace, "urn:uuid:"), "{}")
	prefix, err := hex.DecodeString(strings.ReplaceAll(namespace, "-", ""))
	if err != nil || len(prefix) != 16 {
		return cty.NilVal, function.NewArgErrorf(0, "dns, url, oid, x500 or a UUID is required")
	}
	id := sha1.Sum(append(prefix, args[1].AsString()...))
	id[6] = id[6]&0x0f | 0x50
	id[8] = id[8]&0x3f | 0x80
	return cty.StringVal(
		fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16])), nil
}

func rsaDecryptBody(args []cty.Value) (cty.Value, error) {
	data, err := base64.StdEncoding.DecodeString(args[0].AsString())
	if err != nil {
		return cty.NilVal, function.NewArgError(0, err)
	}
	var key *rsa.PrivateKey
	if armored, _ := pem.Decode([]byte(args[1].AsString())); armored != nil {
		if key, err = x509.ParsePKCS1PrivateKey(armored.Bytes); err != nil {
			parsed, _ := x509.ParsePKCS8PrivateKey(armored.Bytes)
			key, _ = parsed.(*rsa.PrivateKey)
		}
	}
	if key == nil {
		return cty.NilVal, function.NewArgErrorf(1,
			"an RSA private key in PKCS #1 or PKCS #8 PEM form is required")
	}
	plain, err := rsa.DecryptPKCS1v15(nil, key, data)
	return cty.StringVal(string(plain)), err
}
