package dev.tapsight.jvm.security;

import android.security.keystore.KeyGenParameterSpec;
import java.security.InvalidAlgorithmParameterException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.KeyGeneratorSpi;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/** Makes a secret key, and stores it under the alias that its specification names. */
final class SecretKeyMaker extends KeyGeneratorSpi {
  private static final String NEEDS_SPEC = "it must be initialized with a KeyGenParameterSpec";
  private final String algorithm;
  private KeyGenParameterSpec spec;

  SecretKeyMaker(String algorithm) {
    this.algorithm = algorithm;
  }

  @Override
  protected void engineInit(AlgorithmParameterSpec parameters, SecureRandom random)
      throws InvalidAlgorithmParameterException {
    spec = FileKeyStore.check(parameters);
  }

  @Override
  protected void engineInit(SecureRandom random) {
    throw new UnsupportedOperationException(NEEDS_SPEC);
  }

  @Override
  protected void engineInit(int bits, SecureRandom random) {
    throw new UnsupportedOperationException(NEEDS_SPEC);
  }

  @Override
  protected SecretKey engineGenerateKey() {
    int defaultBits = "AES".equals(algorithm) ? 128 : 256;
    byte[] bytes = new byte[(spec.getKeySize() > 0 ? spec.getKeySize() : defaultBits) / Byte.SIZE];
    new SecureRandom().nextBytes(bytes);
    SecretKey key = new SecretKeySpec(bytes, algorithm);
    FileKeyStore.put(spec.getKeystoreAlias(), key, null);
    return key;
  }
}
