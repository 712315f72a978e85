package dev.tapsight.jvm.security;

import android.security.KeyPairGeneratorSpec;
import android.security.keystore.KeyGenParameterSpec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyPairGeneratorSpi;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.AlgorithmParameterSpec;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V1TBSCertificateGenerator;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;

/** Makes a key pair with a self-signed certificate, and stores it under the alias that its specification names. */
final class KeyPairMaker extends KeyPairGeneratorSpi {
  private final String algorithm;
  private KeyGenParameterSpec spec;

  KeyPairMaker(String algorithm) {
    this.algorithm = algorithm;
  }

  @Override
  public void initialize(AlgorithmParameterSpec parameters, SecureRandom random)
      throws InvalidAlgorithmParameterException {
    spec = parameters instanceof KeyPairGeneratorSpec old
        ? new KeyGenParameterSpec.Builder(old.getKeystoreAlias(), 0).build()
        : FileKeyStore.check(parameters);
  }

  @Override
  public void initialize(int bits, SecureRandom random) {
    throw new IllegalArgumentException("it must be initialized with a KeyGenParameterSpec");
  }

  @Override
  public KeyPair generateKeyPair() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
      int defaultBits = "RSA".equals(algorithm) ? 2048 : 256;
      generator.initialize(spec.getKeySize() > 0 ? spec.getKeySize() : defaultBits);
      if (spec.getAlgorithmParameterSpec() != null) {
        generator.initialize(spec.getAlgorithmParameterSpec());
      }
      KeyPair pair = generator.generateKeyPair();
      FileKeyStore.put(spec.getKeystoreAlias(), pair.getPrivate(), new Certificate[] {certify(pair)});
      return pair;
    } catch (GeneralSecurityException | IOException failed) {
      throw new ProviderException(failed);
    }
  }

  private Certificate certify(KeyPair pair) throws GeneralSecurityException, IOException {
    boolean isRsa = "RSA".equals(algorithm);
    AlgorithmIdentifier method = new AlgorithmIdentifier(
        isRsa ? PKCSObjectIdentifiers.sha256WithRSAEncryption : X9ObjectIdentifiers.ecdsa_with_SHA256);
    V1TBSCertificateGenerator fields = new V1TBSCertificateGenerator();
    X500Name subject = X500Name.getInstance(spec.getCertificateSubject().getEncoded());
    fields.setSerialNumber(new ASN1Integer(BigInteger.ONE));
    fields.setSignature(method);
    fields.setIssuer(subject);
    fields.setSubject(subject);
    fields.setStartDate(new Time(spec.getCertificateNotBefore()));
    fields.setEndDate(new Time(spec.getCertificateNotAfter()));
    fields.setSubjectPublicKeyInfo(SubjectPublicKeyInfo.getInstance(pair.getPublic().getEncoded()));
    TBSCertificate body = fields.generateTBSCertificate();
    Signature signature = Signature.getInstance(isRsa ? "SHA256withRSA" : "SHA256withECDSA");
    signature.initSign(pair.getPrivate());
    signature.update(body.getEncoded());
    byte[] signed =
        new DERSequence(new ASN1Encodable[] {body, method, new DERBitString(signature.sign())}).getEncoded();
    return CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(signed));
  }
}
