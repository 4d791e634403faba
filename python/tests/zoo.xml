<mujoco model="one of each">
  <statistic extent="3" center="0 0 .3"/>
  <asset>
    <texture type="skybox" builtin="gradient" rgb1=".3 .5 .8" rgb2=".9 .7 .5" width="32" height="192"/>
    <texture name="flat" type="2d" builtin="checker" rgb1=".9 .8 .6" rgb2=".3 .35 .4" width="64" height="64"/>
    <texture name="cube" type="cube" builtin="checker" rgb1=".9 .3 .2" rgb2=".9 .9 .9" width="64" height="384"/>
    <material name="floor" texture="flat" texrepeat="1 1" texuniform="true"/>
    <material name="flat" texture="flat" texrepeat="2 3"/>
    <material name="cube" texture="cube"/>
    <material name="even cube" texture="cube" texuniform="true"/>
    <material name="lamp" rgba="1 .8 .2 1" emission=".6"/>
    <mesh name="wedge" vertex="0 0 0  .5 0 0  0 .4 0  .5 .4 0  0 0 .4  0 .4 .4"/>
    <hfield name="hills" nrow="3" ncol="4" size=".4 .3 .25 .15" elevation="0 1 0 2  3 0 4 1  1 2 0 3"/>
  </asset>
  <worldbody>
    <light directional="true" dir="-.4 .5 -1" diffuse=".5 .5 .5"/>
    <geom name="floor" type="plane" size="0 0 .1" material="floor"/>
    <geom name="wall" type="plane" size="1 .4 .1" pos="0 1.4 .5" euler="90 0 0" material="flat"/>
    <geom name="hills" type="hfield" hfield="hills" pos="-1.1 .6 .15" euler="0 0 20" material="flat"/>
    <geom name="wedge" type="mesh" mesh="wedge" pos=".8 .5 0" material="flat"/>
    <geom name="ellipsoid" type="ellipsoid" size=".35 .2 .15" pos="0 .6 .2" material="even cube"/>
    <geom name="cylinder" type="cylinder" size=".15 .25" pos="-1.1 -.3 .3" euler="20 30 0" material="cube"/>
    <geom name="pill" type="capsule" size=".12 .2" pos="1.2 -.3 .35" euler="0 30 0" material="cube"/>
    <geom name="drum" type="cylinder" size=".2 .2" pos="-1.8 .2 .3" euler="40 30 0" material="flat"/>
    <geom name="globe" size=".25" pos="-.6 .9 .9" euler="30 0 0" material="flat"/>
    <geom name="bean" type="capsule" size=".15 .15" pos=".5 .9 1" euler="20 70 0" material="flat"/>
    <geom name="block" type="box" size=".25 .2 .15" pos="1.7 .3 .3" euler="30 10 50" material="flat"/>
    <geom name="pane" type="box" size=".2 .01 .2" pos="-.5 -1 .2" rgba=".2 .6 1 .15"/>
    <geom name="absent" size=".3" pos="0 -1 1" rgba="1 1 1 0"/>
    <geom name="collider" size=".3" pos=".5 -1 .5" group="3"/>
    <body name="ball" pos="-.45 -.3 .22"><freejoint/><geom name="ball" size=".2" material="lamp"/></body>
    <body name="crate" pos=".4 -.3 .25" euler="10 20 30">
      <freejoint/>
      <geom name="crate" type="box" size=".2 .15 .12" material="cube"/>
      <camera name="riding" pos="0 -1.5 .8" xyaxes="1 0 0 0 1 2" fovy="70"/>
    </body>
    <body name="rod" pos=".3 -.95 .15" euler="0 80 0">
      <freejoint/>
      <geom name="rod" type="capsule" size=".08 .25" rgba=".2 .7 .3 1"/>
    </body>
    <camera name="front" pos="0 -3 1.6" xyaxes="1 0 0 0 .45 1"/>
    <camera name="level" pos="2.5 -2.5 .6" xyaxes="1 1 0 0 .03 1" fovy="60"/>
    <camera name="plan" pos="0 -2 3" xyaxes="1 0 0 0 3 2" projection="orthographic" fovy="2.6"/>
    <camera name="sensor" pos="-1 -3 1.6" xyaxes="1 -.3 0 0 .45 1" resolution="640 400" sensorsize=".0064 .004"
            focal=".005 .0045" principal=".0006 -.0004"/>
  </worldbody>
</mujoco>
