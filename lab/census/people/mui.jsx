import * as Mui from "@mui/material";
import { showPeople } from "./react.mjs";

showPeople(
  (rows) => <Mui.List>{rows}</Mui.List>,
  (name, key, tap) => (
    <Mui.ListItem key={key}>
      <Mui.ListItemText primary={name} />
      <Mui.Button onClick={tap("Call")}>Call</Mui.Button>
      <Mui.Button onClick={tap("Block")}>Block</Mui.Button>
    </Mui.ListItem>
  ),
);
