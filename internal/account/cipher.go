package account

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
)

// deriveKey returns a key that differs for each purpose and from the secret's stored hash.
func (s Secret) deriveKey(purpose string) []byte {
	key := sha256.Sum256([]byte(purpose + "\x00" + string(s)))
	return key[:]
}

// NewCipher returns an AES-GCM cipher for data that only the holder of the secret may read. It generates
// its own nonces.
func (s Secret) NewCipher(purpose string) (cipher.AEAD, error) {
	block, err := aes.NewCipher(s.deriveKey(purpose))
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
