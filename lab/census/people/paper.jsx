import * as Paper from "react-native-paper";
import { showPeople } from "./react.mjs";

showPeople(
  (rows) => <Paper.List.Section>{rows}</Paper.List.Section>,
  (name, key, tap) => (
    <Paper.List.Item
      key={key}
      title={name}
      right={() =>
        ["Call", "Block"].map((label) => (
          <Paper.Button key={label} onPress={tap(label)}>
            {label}
          </Paper.Button>
        ))
      }
    />
  ),
);
