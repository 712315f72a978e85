appId: ${APP}
name: Edit the profile
tags: [smoke]
env:
  NAME: ${NAME || "Bo"}
onFlowComplete:
  - evalScript: ${console.log("on " + maestro.platform)}
---
- launchApp:
    arguments:
      seed: 7
- runFlow:
    file: shared/rename.yaml
    env:
      NEW_NAME: ${NAME} O'Neil
- runFlow:
    when:
      visible: signed in as .*
    commands:
      - tapOn: SHOW TIMES AS DATES
- runFlow:
    when:
      notVisible: Settings
      true: ${NAME === "nobody"}
    commands:
      - tapOn: Delete account
- assertVisible:
    text: Show times as dates
    checked: true
