// Stands in for Expo's icon font, which needs Expo's own bundler.
export default function Icon({ name, size, color }) {
  return <i className={`mdi mdi-${name}`} style={{ fontSize: size, color, lineHeight: 1 }} />;
}
