package main

// This file holds the functions that encode and decode text.

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"io"
	"net/url"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func encodingFunctions() functionTable {
	one, two := []cty.Type{cty.String}, []cty.Type{cty.String, cty.String}
	return functionTable{
		"base64decode":     stringFunction(decodeBase64Text),
		"base64encode":     stringMapping(func(text string) string { return toBase64([]byte(text)) }),
		"base64gunzip":     stringFunction(gunzipBase64),
		"base64gzip":       stringMapping(gzipBase64),
		"csvdecode":        stdlib.CSVDecodeFunc,
		"jsondecode":       typedFunction(one, cty.DynamicPseudoType, jsonDecodeBody),
		"jsonencode":       stdlib.JSONEncodeFunc,
		"textdecodebase64": typedFunction(two, cty.String, textDecodeBody),
		"textencodebase64": typedFunction(two, cty.String, textEncodeBody),
		"urldecode":        stringFunction(url.QueryUnescape),
		"urlencode":        stringMapping(url.QueryEscape),
		"yamldecode":       typedFunction(one, cty.DynamicPseudoType, yamlDecodeBody),
		"yamlencode":       yaml.YAMLEncodeFunc,
	}
}

func toBase64(data []byte) string { return base64.StdEncoding.EncodeToString(data) }

func decodeBase64Text(encoded string) (string, error) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err == nil && !utf8.Valid(data) {
		err = errors.New("the decoded bytes are not UTF-8")
	}
	return string(data), err
}

func gzipBase64(text string) string {
	// Writing to memory cannot fail. The flush adds an empty block that Terraform's output has too.
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(writer, text)
	_ = writer.Flush()
	_ = writer.Close()
	return toBase64(packed.Bytes())
}

func gunzipBase64(encoded string) (string, error) {
	reader, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.LimitReader(reader, functionTextLimit+1))
	if len(data) > functionTextLimit {
		return "", errTooMuchText
	}
	return string(data), err
}

func jsonDecodeBody(args []cty.Value) (cty.Value, error) {
	if err := checkJSONShape(args[0].AsString()); err != nil {
		return cty.NilVal, err
	}
	return stdlib.JSONDecode(args[0])
}

// yamlDecodeBody asks for no particular type. Aliases then share their values and can be counted
// before anything walks them in full, which the library's own function does to check the type.
func yamlDecodeBody(args []cty.Value) (cty.Value, error) {
	if err := checkYAMLShape(args[0].AsString()); err != nil {
		return cty.NilVal, err
	}
	value, err := yaml.Standard.Unmarshal([]byte(args[0].AsString()), cty.DynamicPseudoType)
	if err != nil {
		return cty.NilVal, err
	}
	return value, checkValueSize(value)
}

// textEncoding is UTF-16 if it has a byte order, and UTF-8 otherwise.
type textEncoding struct {
	order         binary.ByteOrder
	byteOrderMark bool
}

func textEncodingNamed(name cty.Value) (textEncoding, error) {
	switch strings.ToUpper(name.AsString()) {
	case "UTF-8":
		return textEncoding{}, nil
	case "UTF-16":
		return textEncoding{binary.BigEndian, true}, nil
	case "UTF-16BE":
		return textEncoding{binary.BigEndian, false}, nil
	case "UTF-16LE":
		return textEncoding{binary.LittleEndian, false}, nil
	}
	return textEncoding{}, function.NewArgErrorf(1,
		"only the encodings UTF-8, UTF-16, UTF-16BE and UTF-16LE are supported")
}

func textEncodeBody(args []cty.Value) (cty.Value, error) {
	encoding, err := textEncodingNamed(args[1])
	text := args[0].AsString()
	if err != nil || encoding.order == nil {
		return cty.StringVal(toBase64([]byte(text))), err
	}
	if encoding.byteOrderMark {
		text = "\uFEFF" + text
	}
	units := utf16.Encode([]rune(text))
	data := make([]byte, 2*len(units))
	for i, unit := range units {
		encoding.order.PutUint16(data[2*i:], unit)
	}
	return cty.StringVal(toBase64(data)), nil
}

func textDecodeBody(args []cty.Value) (cty.Value, error) {
	encoding, err := textEncodingNamed(args[1])
	if err != nil {
		return cty.NilVal, err
	}
	data, err := base64.StdEncoding.DecodeString(args[0].AsString())
	if err != nil {
		return cty.NilVal, function.NewArgError(0, err)
	}
	text := string(data)
	if encoding.order != nil {
		if encoding.byteOrderMark && strings.HasPrefix(text, "\xff\xfe") {
			encoding.order = binary.LittleEndian
		}
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = encoding.order.Uint16(data[2*i:])
		}
		text = string(utf16.Decode(units))
		if encoding.byteOrderMark {
			text = strings.TrimPrefix(text, "\uFEFF")
		}
	}
	if encoding.order != nil && len(data)%2 != 0 || strings.ContainsRune(text, utf8.RuneError) {
		return cty.NilVal, function.NewArgErrorf(0, "the bytes are not valid in this encoding")
	}
	return cty.StringVal(text), nil
}
